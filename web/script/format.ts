// Numbers as people read them.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat("en", { maximumSignificantDigits: 12 });
const compact = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

/** Formulas give values such as 1e-30, whose zeros would fill the page. */
const SLIGHT = 0.001;

export type Format = (value: number) => string;

const withNoun = (number: string, noun: string): string =>
  `${number} ${noun}${number === "1" ? "" : "s"}`;

export const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);

export const count: Format = (value) => whole.format(value);
export const threads: Format = (value) => withNoun(count(value), "thread");
export const tasks: Format = (value) => withNoun(count(value), "task");

export const approximate: Format = (value) => {
  if (value > 0 && value < SLIGHT) return `<${SLIGHT}`;
  return (value >= 1000 ? whole : rounded).format(value);
};

/** As in 47.1M, to fit beside an axis. */
export const brief: Format = (value) => compact.format(value);
export const percent: Format = (share) => `${approximate(share * 100)}%`;

/** Keeps every digit, so that the marks of a deeply zoomed axis differ. */
const precise: Format = (value) => exact.format(value);

export function seconds(value: number, digits: Format = approximate): string {
  if (value === 0) return "0";
  if (value < 1e-9 && digits === approximate) return "<1 ns";
  if (value >= 1) return `${digits(value)} s`;
  return value >= 1e-3 ? `${digits(value * 1e3)} ms` : `${digits(value * 1e6)} µs`;
}

/** How a run's moments and lengths of time are written. */
export interface Clock {
  instant: Format;
  length: Format;
}

export const IN_UNITS: Clock = { instant: (time) => seconds(time, precise), length: seconds };
export const IN_TICKS: Clock = {
  instant: precise,
  length: (time) => withNoun(approximate(time), "tick"),
};
