// Apart from the reports, so that the command line can show them without loading the native bitmaps.

/** A funnel's `withinDays`. */
export const USUAL_WITHIN_DAYS = 7;
/** A drop-off's `length`. */
export const USUAL_LENGTH = 7;
