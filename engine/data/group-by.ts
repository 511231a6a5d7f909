/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Id>(
  items: Iterable<Item>,
  idOf: (item: Item) => Id,
): Map<Id, Item[]> {
  const groups = new Map<Id, Item[]>();
  for (const item of items) {
    const id = idOf(item);
    const group = groups.get(id);
    if (group) group.push(item);
    else groups.set(id, [item]);
  }
  return groups;
}
