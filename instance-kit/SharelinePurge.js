/** Deletes a record with all that hangs on it, if an archive holds exactly that. */
var SharelinePurge = (function () {
  /** Well within a REST transaction's quota. Bundles that are not reached go unanswered. */
  var BUDGET_MS = 15000;

  function isDoomed(member) {
    return member.shape.role !== 'cleared';
  }

  function canHaveDependants(member) {
    return member.shape.role === 'record' || member.shape.role === 'deleted';
  }

  function hashOf(record, shape) {
    var types = SharelineTables.fields(shape.table);
    var values = shape.fields.map(function (name) {
      return SharelineValues.isCarried(types[name])
        ? SharelineValues.read(record, name, types[name])
        : '';
    });
    return String(new GlideDigest().getSHA256Hex(SharelineKit.toJson(values))).toLowerCase();
  }

  /**
   * Notes in each member which others refer to it. Returns the `table.field` of a row that hangs on
   * the bundle and is not accounted for in it, if there is one.
   */
  function trace(members) {
    var byId = Object.create(null);
    members.forEach(function (member) {
      byId[member.id] = (byId[member.id] || []).concat(member);
    });
    var stray = null;
    members.filter(canHaveDependants).forEach(function (parent) {
      SharelineLinks.eachDependant([parent.row], function (row, link) {
        var lineage = SharelineTables.lineage(String(row.getRecordClassName()));
        var held = (byId[row.getUniqueValue()] || []).filter(function (member) {
          if (lineage.indexOf(member.shape.table) < 0) return false;
          return isDoomed(member) || member.shape.fields.indexOf(link.field) >= 0;
        });
        if (held.length === 0) stray = link.table + '.' + link.field;
        if (!link.isReversed)
          parent.referrers.push.apply(parent.referrers, held.filter(canHaveDependants));
      });
    });
    return stray;
  }

  function references(member) {
    return member.shape.fields.filter(function (name) {
      return name !== 'sys_id';
    });
  }

  function isCleared(member) {
    return references(member).every(function (name) {
      return member.row.getValue(name) === null;
    });
  }

  function clear(member) {
    references(member).forEach(function (name) {
      SharelineValues.write(member.row, name, '');
    });
    return member.row.update();
  }

  /** The platform may have taken the row along with an earlier one. */
  function remove(member) {
    var row = SharelineTables.find(member.shape.table, member.id);
    if (row) row.deleteRecord();
    return !SharelineTables.find(member.shape.table, member.id);
  }

  /**
   * References are cleared first, and each row goes before those that it refers to, so that the
   * platform finds nothing to cascade to. History goes last, so that a record that outlives a
   * cancelled transaction still has it.
   */
  function inSafeOrder(members) {
    var steps = members.filter(function (member) {
      return !isDoomed(member);
    });
    function add(member) {
      if (member.isPlaced) return;
      member.isPlaced = true;
      member.referrers.forEach(add);
      steps.push(member);
    }
    members.filter(canHaveDependants).forEach(add);
    members.filter(isDoomed).forEach(add);
    return steps;
  }

  function destroy(members) {
    var steps = inSafeOrder(members);
    for (var index = 0; index < steps.length; index++) {
      var member = steps[index];
      if (isDoomed(member) ? remove(member) : clear(member)) continue;
      var cause = 'The instance refused to change ' + member.shape.table + ' ' + member.id + '.';
      if (index > 0) cause += ' Restore the record to get back what was deleted before that.';
      return { outcome: 'failed', cause: cause };
    }
    return { outcome: 'deleted' };
  }

  function stillMatches(job, id) {
    // Added to every block, since a condition does not carry across ^NQ. ^^ is a literal caret.
    var rest = job.query.replace(/\^\^|\^NQ/g, function (token) {
      return token === '^^' ? token : '^NQsys_id=' + id + '^';
    });
    var record = SharelineExport.matching(job.table, 'sys_id=' + id + (rest && '^' + rest));
    record.queryNoDomain();
    while (record.next()) if (String(record.getUniqueValue()) === id) return true;
    return false;
  }

  /**
   * An instance cannot roll back, so every check comes before the first change. `bundle` begins
   * with the record. `job.resumed` says that an attempt was cut short, so rows may be gone already.
   */
  function purgeBundle(job, bundle) {
    var members = bundle.map(function (sent) {
      var shape = job.shapes[sent.shape];
      return {
        id: sent.id,
        hash: sent.hash,
        shape: shape,
        referrers: [],
        row: SharelineTables.find(shape.table, sent.id)
      };
    });
    var record = members[0];
    var left = members.filter(function (member) {
      return member.row && (isDoomed(member) || !isCleared(member));
    });
    if (left.length < members.length && !job.resumed) return { outcome: 'kept' };
    if (record.row && !stillMatches(job, record.id)) return { outcome: 'kept' };
    // A record that is itself to be purged goes first, so that it is archived with its reference.
    var mustWait = left.some(function (member) {
      return !isDoomed(member) && member.id !== record.id && stillMatches(job, member.id);
    });
    if (mustWait) return { outcome: 'kept' };

    for (var index = 0; index < left.length; index++) {
      var member = left[index];
      var cause = SharelineTables.servesRow(member.row)
        ? null
        : 'The kit does not serve a row of ' + member.shape.table + '.';
      if (!cause && isDoomed(member))
        cause = SharelineValues.atRisk(member.row, member.shape.fields);
      if (cause) return { outcome: 'failed', cause: cause };
    }
    var isChanged = left.some(function (member) {
      return hashOf(member.row, member.shape) !== member.hash;
    });
    if (isChanged) return { outcome: 'kept' };
    var stray = trace(left);
    return stray ? { outcome: 'held', link: stray } : destroy(left);
  }

  function bundles(request) {
    var job = SharelineKit.bodyOf(request);
    SharelineTables.checkListed(job.table);
    job.shapes.forEach(function (shape) {
      SharelineTables.checkServed(shape.table);
    });
    var deadline = Date.now() + BUDGET_MS;
    var outcomes = [];
    do outcomes.push(purgeBundle(job, job.bundles[outcomes.length]));
    while (outcomes.length < job.bundles.length && Date.now() < deadline);
    return outcomes;
  }

  return { bundles: bundles };
})();
