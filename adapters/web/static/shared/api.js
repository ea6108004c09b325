// One table's HTTP routes. Whatever goes wrong is a Refusal, with words to show.

const PATIENCE = 10_000;

export class Refusal extends Error {
  constructor({ code, message, suggestion, suggestions = suggestion ? [suggestion] : [] }) {
    super(message);
    this.code = code;
    this.suggestions = suggestions; // Lines that the sender may have meant.
    this.passing = code === "unavailable" || code === "too_many"; // Worth asking again.
  }
}

/** `onShutOut` is called when the service no longer knows the token. */
export function tableApi(table, token, onShutOut) {
  async function ask(path, options, read = (response) => response.json()) {
    let response, answer;
    try {
      response = await fetch(new URL(path, `${location.origin}/api/tables/${table}/`), {
        headers: { Authorization: `Bearer ${token}` },
        signal: AbortSignal.timeout?.(PATIENCE),
        ...options,
      });
      answer = await (response.ok ? read(response) : response.json());
    } catch {
      throw new Refusal({ code: "unavailable", message: "The service cannot be reached." });
    }
    if (response.ok) return answer;
    if (response.status === 401 && !path.startsWith("/")) onShutOut(); // A seat is known only at its own table.
    throw new Refusal(answer.error ?? { code: "unavailable", message: response.statusText });
  }

  const address = (path, query) => `${path}?${new URLSearchParams(query)}`;
  const asFile = async (response) => ({
    blob: await response.blob(),
    name: response.headers.get("content-disposition").match(/filename="([^"]+)"/)[1],
    warning: response.headers.get("doomclock-warning"),
  });
  return {
    table,
    token,
    get: (path, query = {}) => ask(address(path, query)),
    // A long log, or the odds of a full board, takes what it takes.
    getSlowly: (path, query) => ask(address(path, query), { signal: null }),
    post: (path, body) => ask(path, { method: "POST", body: JSON.stringify(body) }),
    file: (path, query) => ask(address(path, query), { signal: null }, asFile),
  };
}
