export const parsePrice = () => 0;
