// Reading what the page shows, without answers overtaking one another.

const RETRY_AFTER = 1000;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * A function that asks for `load` to run again. One runs at a time, any number of asks meanwhile make one more,
 * and a load that cannot reach the service is repeated. The promise is kept once the page is up to date.
 * @param {() => Promise<unknown>} load
 * @param {(fault: { code: string, message: string }) => void} onFault
 */
export function refresher(load, onFault = () => {}) {
  let running = null;
  let stale = false;

  async function run() {
    try {
      while (stale) {
        stale = false;
        await load().catch(async (fault) => {
          if (!fault.code) throw fault;
          onFault(fault);
          if (!fault.passing) return;
          stale = true;
          await pause(RETRY_AFTER);
        });
      }
    } finally {
      running = null;
    }
  }

  return () => {
    stale = true;
    return (running ??= run());
  };
}
