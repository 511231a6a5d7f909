/** A field's stored value as text, spelt as the Table API spells it. Empty is the empty string. */
var SharelineValues = (function () {
  function isMoney(type) {
    return type === 'currency' || type === 'price';
  }

  /** Journal entries are rows of their own, and passwords never leave or enter. */
  function isCarried(type) {
    return Boolean(type) && !/^(journal|password)/.test(type);
  }

  /** Money is as it was entered, such as `EUR;12.5`, where `getValue` would convert it. */
  function read(record, field, type) {
    var value = type === 'function' ? null : record.getValue(field);
    if (type === 'boolean') return String(value === '1' || value === 'true');
    if (value === null || !isMoney(type)) return value === null ? '' : String(value);
    var element = record.getElement(field);
    var amount = String(element.getCurrencyValue());
    return Number(amount) === 0 ? '0' : element.getCurrencyCode() + ';' + amount;
  }

  function withoutTrailingZeros(number) {
    return /\./.test(number) ? number.replace(/\.?0*$/, '') : number;
  }

  /** Whether the field holds `value`, which another reader may have spelt a little differently. */
  function holds(record, field, type, value) {
    var stored = read(record, field, type);
    if (stored === value || type === 'function') return true;
    if (type === 'boolean') return stored === 'false' && value === '';
    if (type === 'currency' && stored === '0') return Number(value) === 0;
    if (isMoney(type) && value.indexOf(';') < 0) stored = String(record.getValue(field) || '');
    var isNumber = isMoney(type) || type === 'decimal' || type === 'float';
    return isNumber && withoutTrailingZeros(stored) === withoutTrailingZeros(value);
  }

  /** `setValue` ignores null, and takes the word NULL for it. */
  function write(record, field, value) {
    record.setValue(field, value === '' ? 'NULL' : value);
  }

  function hasOwnPricing(record, field) {
    var price = SharelineTables.where('fx_price', { id: record.getUniqueValue(), field: field });
    while (price.next()) if (price.getValue('type') !== 'calculated') return true;
    return false;
  }

  /** What the field holds that could not be put back as it is, if anything. */
  function unrestorable(record, field, type) {
    var value = record.getValue(field);
    if (value === null || /^(journal|function)/.test(type)) return null;
    if (/^password/.test(type)) return 'a password';
    var descriptor = record.getElement(field).getED();
    if (descriptor.isEncrypted()) return 'an encrypted value';
    // From 256 characters on, a field's length is only advice.
    var room = descriptor.getLength() < 256 ? descriptor.getLength() : Infinity;
    if (String(value).replace(/[\udc00-\udfff]/g, '').length > room) return 'text over its length';
    if (String(value) === 'NULL') return 'the word NULL';
    if (type === 'price' && hasOwnPricing(record, field)) return 'a fixed or multiple price';
    var isTime = type === 'glide_time' || type === 'glide_utc_time';
    return isTime && !/^1970-01-01 /.test(value) ? 'a time that is stored on another day' : null;
  }

  /** In words, the first value of a row that could not be put back, or that is not among `kept`. */
  function atRisk(record, kept) {
    var table = String(record.getRecordClassName());
    var isWhole = table === String(record.getTableName());
    var row = isWhole ? record : SharelineTables.find(table, record.getUniqueValue());
    var types = SharelineTables.fields(table);
    for (var name in types) {
      var what = unrestorable(row, name, types[name]);
      if (what) return table + '.' + name + ' holds ' + what + ', which could not be restored.';
      var isLeftOut = kept && kept.indexOf(name) < 0 && isCarried(types[name]);
      if (isLeftOut && read(row, name, types[name]) !== '') {
        return table + '.' + name + ' holds a value that the archive lacks.';
      }
    }
    return null;
  }

  return {
    isMoney: isMoney,
    isCarried: isCarried,
    read: read,
    holds: holds,
    write: write,
    atRisk: atRisk
  };
})();
