export const parsePrice = (text) => Number(text) * 100;
