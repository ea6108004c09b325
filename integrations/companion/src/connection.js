// The link to one table: its public board as it changes, and its HTTP routes.

const PING_EVERY = 4000;
const RETRY_AFTER = 1000;
const REQUEST_TIMEOUT = 10_000;
const POLICY_VIOLATION = 1008;

/**
 * @typedef {{ origin: string, table: string, token: string }} Link
 * @typedef {{ name: string, visibility: string, status: string, colour?: string | null, until?: string | null }} Countdown
 * @typedef {Record<string, string | number>} Values
 * @typedef {object} Frame
 * @property {{ countdowns: Countdown[] }} board
 * @property {{ text: string }[]} events
 * @property {string} now
 * @property {Values} values
 * @property {Record<string, string>} [renamed]
 */

/**
 * The parts of a console's or a seat's link, or null if it is not one.
 * @param {string} text
 * @returns {Link | null}
 */
export function readLink(text) {
  const match = text.trim().match(/^(https?:\/\/[^/#?\s]+)\/\w+\/([\w-]+)[^#]*#token=(\S+)$/);
  if (!match || !URL.canParse(match[1])) return null;
  const token = new URLSearchParams(`token=${match[3].replaceAll("+", "%2B")}`).get("token") ?? "";
  return { origin: match[1], table: match[2], token };
}

/**
 * Gets a route's JSON, or posts a body to it. Throws an error whose message can be shown.
 * @param {Link} link
 * @param {string} path
 * @param {string} [body]
 * @returns {Promise<any>}
 */
export async function ask({ origin, table, token }, path, body) {
  const response = await fetch(`${origin}/api/tables/${table}/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${token}` },
    body,
    signal: AbortSignal.timeout(REQUEST_TIMEOUT),
  }).catch(() => Promise.reject(new Error("doomclock did not answer.")));
  const answer = /** @type {any} */ (await response.json().catch(() => ({})));
  if (!response.ok) throw new Error(answer.error?.message ?? `doomclock answered ${response.status}.`);
  return answer;
}

/**
 * Follows the public board with no delay, reconnecting until the token is refused or the result is called.
 * @param {Link} link
 * @param {{ onFrame: (frame: Frame) => void, onLost: (refusal: string | null) => void }} listeners
 */
export function follow({ origin, table, token }, { onFrame, onLost }) {
  let stop = () => {};

  function connect() {
    const socket = new WebSocket(`${origin.replace("http", "ws")}/api/tables/${table}/live?as=player`);
    let answered = true;
    const pinging = setInterval(() => {
      if (!answered) return lost(null); // A connection that dies silently is never closed.
      answered = false;
      if (socket.readyState === WebSocket.OPEN) socket.send('{"ping":true}');
    }, PING_EVERY);

    stop = () => {
      clearInterval(pinging);
      socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
      socket.close();
    };

    /** @param {string | null} refusal */
    function lost(refusal) {
      stop();
      if (!refusal) {
        const retry = setTimeout(connect, RETRY_AFTER);
        stop = () => clearTimeout(retry);
      }
      onLost(refusal);
    }

    socket.onopen = () => socket.send(JSON.stringify({ token }));
    socket.onerror = () => lost(null);
    socket.onclose = ({ code, reason }) => lost(code === POLICY_VIOLATION ? reason : null);
    socket.onmessage = ({ data }) => {
      answered = true;
      const message = JSON.parse(data);
      if (message.board) onFrame(message);
    };
  }

  connect();
  return () => stop();
}
