/**
 * Attachments. No API lets a script choose an attachment's sys_id, so they are written as an XML
 * import writes them: the chunks in sys_attachment_doc, then the row that makes them visible.
 */
var SharelineFiles = (function () {
  function download(request, response) {
    var id = String(request.pathParams.id);
    var attachment = SharelineTables.find('sys_attachment', id);
    if (!attachment || !SharelineTables.servesRow(attachment)) {
      throw new SharelineKit.Refusal('The Shareline kit serves no such attachment.', '', 404);
    }
    response.setContentType('application/octet-stream');
    response.setHeader('X-Attachment-Metadata', SharelineKit.toJson({ sys_id: id }));
    response.setStatus(200);
    response.getStreamWriter().writeStream(new GlideSysAttachment().getContentStream(id));
  }

  function hasContent(id, sha256) {
    try {
      var content = new GlideSysAttachment().getContentStream(id);
      return (
        String(new GlideDigest().getSHA256HexFromInputStream(content)).toLowerCase() === sha256
      );
    } catch (unreadable) {
      gs.logWarning('Attachment ' + id + ' cannot be read: ' + unreadable, 'Shareline');
      return false;
    }
  }

  function removeChunks(id, firstPosition) {
    var chunk = SharelineTables.open('sys_attachment_doc');
    chunk.addQuery('sys_attachment', id);
    chunk.addQuery('position', '>=', firstPosition);
    chunk.query();
    while (chunk.next()) chunk.deleteRecord();
  }

  /** Replaces whatever an earlier attempt left from that position on. */
  function storeChunks(id, firstPosition, chunks) {
    removeChunks(id, firstPosition);
    chunks.forEach(function (data, index) {
      var chunk = SharelineTables.open('sys_attachment_doc');
      chunk.initialize();
      chunk.setValue('sys_attachment', id);
      chunk.setValue('position', firstPosition + index);
      chunk.setValue('length', data.length);
      chunk.setValue('data', data);
      chunk.insert();
    });
  }

  /** Takes one part of a file. With the last, the file is read back and checked. */
  function upload(request) {
    var part = SharelineKit.bodyOf(request);
    var id = part.values.sys_id;
    var existing = SharelineTables.find('sys_attachment', id);
    var cause = SharelineApply.objection('sys_attachment', existing, part.values);
    if (cause) return SharelineApply.failed(cause);
    if (existing) {
      return hasContent(id, part.sha256)
        ? SharelineApply.row('sys_attachment', part.values)
        : SharelineApply.failed(
            'An attachment with its sys_id has other content. Delete that one.'
          );
    }

    storeChunks(id, part.position, part.chunks);
    if (!part.isLast) return { outcome: 'continue' };
    var result = SharelineApply.row('sys_attachment', part.values);
    if (result.outcome !== 'failed' && hasContent(id, part.sha256)) return result;

    var spoilt = SharelineTables.find('sys_attachment', id);
    if (spoilt) spoilt.deleteRecord();
    removeChunks(id, 0);
    return SharelineApply.failed(result.cause || 'The instance did not store the same bytes.');
  }

  return { download: download, upload: upload };
})();
