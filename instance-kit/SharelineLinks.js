/** Finds the rows that hang on a record, by the instance's own dictionary. */
var SharelineLinks = (function () {
  /** The platform makes these again, from an amount as entered and from the audit rows. */
  var DERIVED_TABLE = /^(fx_currency_instance|fx_price|sys_history_set)$/;

  function linksWhere(values) {
    var links = [];
    var entry = SharelineTables.where('sys_dictionary', values);
    while (entry.next()) {
      var table = String(entry.getValue('name'));
      var field = String(entry.getValue('element'));
      if (entry.getValue('reference_cascade_rule') === 'none' || DERIVED_TABLE.test(table))
        continue;
      if (!SharelineTables.exists(table) || !new GlideRecord(table).isValidField(field)) continue;
      links.push({ table: table, field: field, key: entry.getValue('reference_key') || 'sys_id' });
    }
    return links;
  }

  /** Some hierarchies repeat an inherited field in the dictionary of each descendant. */
  function withoutRepeats(links) {
    var names = Object.create(null);
    links.forEach(function (link) {
      names[link.table + '.' + link.field] = true;
    });
    return links.filter(function (link) {
      return !SharelineTables.lineage(link.table)
        .slice(1)
        .some(function (ancestor) {
          return names[ancestor + '.' + link.field];
        });
    });
  }

  var linksTo = SharelineTables.remembered(function (table) {
    var links = Object.keys(SharelineTables.OWNED).map(function (name) {
      return { table: name, field: SharelineTables.OWNED[name].id, key: 'sys_id' };
    });
    SharelineTables.lineage(table).forEach(function (name) {
      links = links.concat(linksWhere({ internal_type: 'reference', reference: name }));
    });
    links = links.concat(linksWhere({ internal_type: 'document_id' }));
    // A catalog variable's value is the one thing that hangs on the row that refers to it.
    if (table === 'sc_item_option_mtom') {
      links.push({
        table: 'sc_item_option',
        field: 'sys_id',
        key: 'sc_item_option',
        isReversed: true
      });
    }
    return withoutRepeats(links);
  });

  /** Calls `visit(row, link)` for each row that hangs on one of these records of one class. */
  function eachDependant(records, visit) {
    linksTo(String(records[0].getRecordClassName())).forEach(function (link) {
      var keys = records
        .map(function (record) {
          return record.getValue(link.key);
        })
        .filter(Boolean);
      if (keys.length === 0) return;
      var row = SharelineTables.open(link.table);
      // A key other than sys_id may hold a comma, so no list of them is made.
      var condition = row.addQuery(link.field, keys[0]);
      keys.slice(1).forEach(function (key) {
        condition.addOrCondition(link.field, key);
      });
      row.queryNoDomain();
      while (row.next()) visit(row, link);
    });
  }

  return { eachDependant: eachDependant };
})();
