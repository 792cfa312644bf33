// The abbreviations that programs print for zones, with every offset that each stands for, in hours east of UTC.
import { HOUR_MS } from '../time/days.js';

// biome-ignore format: by region
const HOURS: Record<string, number[]> = {
  Z: [0], UT: [0], UTC: [0], GMT: [0],
  WET: [0], WEST: [1], CET: [1], CEST: [2], MET: [1], MEST: [2], EET: [2], EEST: [3], MSK: [3], TRT: [3],
  WAT: [1], CAT: [2], SAST: [2], EAT: [3],
  IDT: [3], PKT: [5], NPT: [5.75], ICT: [7], WIB: [7], WITA: [8], WIT: [9],
  HKT: [8], SGT: [8], MYT: [8], PHT: [8], JST: [9], KST: [9],
  AWST: [8], ACST: [9.5], ACDT: [10.5], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13],
  NST: [-3.5], NDT: [-2.5], ADT: [-3], EST: [-5], EDT: [-4], MST: [-7], MDT: [-6], PDT: [-7],
  AKST: [-9], AKDT: [-8], HST: [-10], BRT: [-3], ART: [-3],
  // China, North America and Cuba.
  CST: [8, -6, -5], CDT: [-5, -4, 9],
  // India, Israel and Ireland.
  IST: [5.5, 2, 1],
  // North America and the Philippines.
  PST: [-8, 8],
  // Britain, Bangladesh and Bougainville.
  BST: [1, 6, 11],
  // The Atlantic and Arabia.
  AST: [-4, 3],
};

/** Empty for an abbreviation that is not known. */
export function offsetsOf(abbreviation: string): number[] {
  return (HOURS[abbreviation.toUpperCase()] ?? []).map((hours) => hours * HOUR_MS);
}
