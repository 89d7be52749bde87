export const parsePrice = (text) => Math.round(Number(text) * 100);
