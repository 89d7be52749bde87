export const bill = () => [];
