const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Aborts when the user ends the command, which can then end what it started. */
export function onInterruption(): AbortController {
  const interruption = new AbortController();
  // Repeats change nothing: npx passes on a Ctrl-C that the terminal has already sent, and agents must still be ended.
  for (const name of SIGNALS) process.on(name, () => interruption.abort());
  return interruption;
}
