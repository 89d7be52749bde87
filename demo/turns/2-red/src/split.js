export const split = () => [];
