/** Reads stored values, past ACLs, query rules and domains, with the Table API's parameters. */
var SharelineExport = (function () {
  var MOST_ROWS = 10000;
  var DATE_HELPER =
    /javascript:gs\.(\w+Ago\w*|(beginning|end)Of\w+|dateGenerate)\([\w' :,-]*\)(?=[@^]|$)/g;
  var JOIN = /(^|\^)(NQ|OR)?(JOIN|SUBQUERY|RLQUERY)/;
  var PASSWORD_TERM = /(^|\^)(NQ|OR|ORDERBY|ORDERBYDESC)?[a-z0-9_.]*password/;

  /** The matches of an encoded query, not yet fetched. */
  function matching(table, query) {
    var record = SharelineTables.open(table);
    record.disableSysIdInOptimization();
    if (!query) return record;
    var hasScript = /javascript:/i.test(query.replace(DATE_HELPER, ''));
    if (hasScript || JOIN.test(query) || PASSWORD_TERM.test(query)) {
      throw new SharelineKit.Refusal(
        'The Shareline kit takes no script, join or password field in a condition.',
        'Use conditions on the fields of ' + table + '.'
      );
    }
    // An instance drops what it does not understand, and returns too much.
    if (!record.isValidEncodedQuery(query)) {
      throw new SharelineKit.Refusal(
        'The instance does not understand the condition on ' + table + '.',
        'Check that its fields still exist.'
      );
    }
    record.addEncodedQuery(query);
    return record;
  }

  function render(record, names, types) {
    var row = {};
    names.forEach(function (name) {
      var value = SharelineValues.read(record, name, types[name]);
      row[name] = SharelineValues.isMoney(types[name])
        ? { value: value.replace(/^[A-Z]{3};/, ''), currency_display_value: value }
        : value;
    });
    return row;
  }

  /** Calls `take` for each row of the page. Returns the number of matches, if it is counted. */
  function pageOfRecords(page, take) {
    var record = matching(page.table, page.query);
    record.chooseWindow(page.offset, page.offset + page.limit, page.counted);
    if (!page.counted) record.setNoCount();
    record.queryNoDomain();
    // A descendant that is not served leaves a gap, which the count gives away.
    while (record.next()) if (SharelineTables.servesRow(record)) take(record);
    return page.counted ? record.getRowCount() : 0;
  }

  /** The same, where the rows of records that are not served must not even be counted. */
  function pageOfOwnedRows(page, take) {
    var end = page.offset + page.limit;
    var found = 0;
    for (var first = 0, seen = MOST_ROWS; seen === MOST_ROWS; first += MOST_ROWS) {
      var record = matching(page.table, page.query);
      record.chooseWindow(first, first + MOST_ROWS, false);
      record.setNoCount();
      record.queryNoDomain();
      for (seen = 0; record.next(); seen++) {
        if (!SharelineTables.servesRow(record)) continue;
        if (found >= page.offset && found < end) take(record);
        if (++found >= end && !page.counted) return found;
      }
    }
    return found;
  }

  function rows(request, response) {
    function parameter(name) {
      var values = request.queryParams['sysparm_' + name];
      return values ? String(values[0]) : '';
    }
    var page = {
      table: String(request.pathParams.table),
      query: parameter('query'),
      offset: Math.max(0, parseInt(parameter('offset'), 10) || 0),
      limit: Math.max(1, Math.min(MOST_ROWS, parseInt(parameter('limit'), 10) || MOST_ROWS)),
      counted: parameter('no_count') !== 'true'
    };
    SharelineTables.checkServed(page.table);
    var types = SharelineTables.fields(page.table);
    var asked = parameter('fields') ? parameter('fields').split(',') : Object.keys(types);
    var names = asked.filter(function (name) {
      return SharelineValues.isCarried(types[name]);
    });

    var result = [];
    var read = SharelineTables.ownerFields(page.table) ? pageOfOwnedRows : pageOfRecords;
    var total = read(page, function (record) {
      result.push(render(record, names, types));
    });
    if (page.counted) response.setHeader('X-Total-Count', String(total));
    return result;
  }

  return { matching: matching, rows: rows };
})();
