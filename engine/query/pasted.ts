import { invalid } from './fault';

const address = /^(https?:\/\/|\/|\w+\.do(\?|%3F)|[?&]?sysparm_query(=|%3D))/i;
/** A query whose carets, or whose first operator, are percent-encoded. */
const encodedQuery = /^[^^]*%5E[^^]*$|^(?![\w.]*(LIKE|WITH))[\w.]+%(21|3[CDE])/i;

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalid(
      'The condition is percent-encoded, but its encoding is broken or cut short.',
      'Copy it again, or use Copy query on the breadcrumb of the list.',
    );
  }
}

function queryInAddress(text: string): string {
  // The navigation frame holds the list's address in its own, encoded once more.
  const list =
    /sysparm_query%3D/i.test(text) && !text.includes('sysparm_query=') ? decode(text) : text;
  const start = list.search(/sysparm_\w+=/);
  const parameters = new URLSearchParams(start < 0 ? '' : list.slice(start));
  const query = parameters.get('sysparm_query');
  if (query === null || parameters.get('sysparm_fixed_query')) {
    throw invalid(
      'The condition is an address that does not hold its whole filter in sysparm_query.',
      'Use Copy query on the breadcrumb of the list, and paste that.',
    );
  }
  return query;
}

/** The encoded query in what was pasted: itself, a list's address, or a percent-encoded query. */
export function unwrapPasted(pasted: string): string {
  const text = pasted.trim();
  if (address.test(text)) return queryInAddress(text);
  return encodedQuery.test(text) ? decode(text.replaceAll('+', ' ')) : pasted;
}
