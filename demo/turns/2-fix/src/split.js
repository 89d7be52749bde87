export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, person) => (person < cents % people ? share + 1 : share));
}
