/** The one asset that the rules themselves use: it covers a missed day. It never expires, and no wallet shares it. */
export const FREEZES = 'freezes';
