/** Bad input. Its message names the cause, and is shown to the reader as text. */
export class Refusal extends Error {
  /** `setting` is the name at fault, if one is, and `instead` what is left of its value. */
  constructor(
    message: string,
    readonly setting?: string,
    readonly instead?: string,
  ) {
    super(message);
  }
}

/** Runs an action. Any error but a Refusal is a bug, and is thrown on. */
export function refusalOf(action: () => void): Refusal | undefined {
  try {
    action();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Runs an action, and lays its Refusal to a setting. */
export function blaming(setting: string, action: () => void): void {
  const refusal = refusalOf(action);
  if (refusal) throw new Refusal(refusal.message, setting);
}

const LONGEST_QUOTE = 40;

export function quoted(text: string): string {
  return `'${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}'`;
}
