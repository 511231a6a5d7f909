/** Counts what a purge of some records would destroy or alter, beyond what an archive keeps. */
var SharelineSurvey = (function () {
  function count(counts, name) {
    counts[name] = (counts[name] || 0) + 1;
  }

  /** A query's record moves on with `next`, so what is needed later is fetched anew. */
  function reopen(record) {
    return SharelineTables.find(String(record.getRecordClassName()), record.getUniqueValue());
  }

  function byClass(records) {
    var groups = Object.create(null);
    records.forEach(function (record) {
      var name = String(record.getRecordClassName());
      (groups[name] = groups[name] || []).push(record);
    });
    return Object.keys(groups).map(function (name) {
      return groups[name];
    });
  }

  function branchFor(branches, row, link) {
    var lineage = SharelineTables.lineage(String(row.getRecordClassName()));
    return branches.filter(function (branch) {
      return branch.field === link.field && lineage.indexOf(branch.table) >= 0;
    })[0];
  }

  /** Follows the archive's branches down from these records, level by level. */
  function walk(records, branches) {
    var found = { links: {}, values: {} };
    var doomed = Object.create(null);
    var strays = [];
    var level = records;

    function noteValues(row) {
      var cause = SharelineValues.atRisk(row);
      if (cause)
        (found.values[cause] = found.values[cause] || []).push(String(row.getUniqueValue()));
    }

    function visit(row, link) {
      var id = String(row.getUniqueValue());
      var branch = branchFor(branches, row, link);
      if (!branch) strays.push({ id: id, link: link.table + '.' + link.field });
      if (!branch || branch.role === 'cleared' || doomed[id]) return;
      doomed[id] = true;
      if (branch.role === 'deleted') level.push(reopen(row));
      else noteValues(row);
    }

    while (level.length > 0) {
      level.forEach(noteValues);
      var groups = byClass(level);
      level = [];
      for (var index = 0; index < groups.length; index++) {
        SharelineLinks.eachDependant(groups[index], visit);
      }
    }
    strays.forEach(function (stray) {
      if (!doomed[stray.id]) count(found.links, stray.link);
    });
    return found;
  }

  /** Looks at the first `limit` matches of an ordered query. `last` is left out at the end. */
  function records(request) {
    var job = SharelineKit.bodyOf(request);
    SharelineTables.checkListed(job.table);
    job.branches.forEach(function (branch) {
      SharelineTables.checkServed(branch.table);
    });
    var match = SharelineExport.matching(job.table, job.query);
    match.setLimit(job.limit);
    match.queryNoDomain();
    var page = [];
    var last;
    while (match.next()) {
      page.push(reopen(match));
      last = String(match.getUniqueValue());
    }

    var found = walk(page.filter(Boolean), job.branches);
    if (page.length === job.limit) found.last = last;
    return found;
  }

  return { records: records };
})();
