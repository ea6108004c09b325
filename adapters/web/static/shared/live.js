// A table's boards over WebSocket, for every page. It reconnects for ever, unless its token is turned down.

import { setServiceTime } from "./service-time.js";

const PING_EVERY = 4000;
const LONGEST_WAIT = 2000;
const POLICY_VIOLATION = 1008;

/** The table that a page's address names: /overlay/main gives "main". */
export function tableOfPage() {
  return decodeURIComponent(location.pathname.split("/")[2]).toLowerCase();
}

/**
 * Calls onBoard(board, events, frame) on connecting, with no events, and after each change.
 * onStatus hears "live", "offline" or, when the service turns the token down, "refused".
 * With `gm`, the public board that comes before the token is accepted is passed over. `query` goes into the socket's address.
 */
export function follow(table, { onBoard, onStatus = () => {}, token = null, gm = false, query = {} }) {
  const search = String(new URLSearchParams(query));
  const address = `${location.origin.replace("http", "ws")}/api/tables/${table}/live${search && `?${search}`}`;
  let wait = 250;

  function connect() {
    const socket = new WebSocket(address);
    let heard = true;
    // A connection that dies silently, as when a phone sleeps, is never closed by the browser.
    const pinging = setInterval(() => {
      if (!heard) return reconnect("offline");
      heard = false;
      if (socket.readyState === WebSocket.OPEN) socket.send('{"ping":true}');
    }, PING_EVERY);

    function reconnect(status) {
      clearInterval(pinging);
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      onStatus(status);
      if (status === "refused" && token) return;
      wait = status === "refused" ? LONGEST_WAIT : Math.min(wait * 2, LONGEST_WAIT);
      setTimeout(connect, wait * (0.5 + Math.random() / 2));
    }

    socket.onopen = () => token && socket.send(JSON.stringify({ token }));
    socket.onclose = ({ code }) => reconnect(code === POLICY_VIOLATION ? "refused" : "offline");
    socket.onmessage = ({ data }) => {
      heard = true;
      const frame = JSON.parse(data);
      const { board, events, now } = frame;
      if (now) setServiceTime(now);
      if (!board || (gm && !("seq" in board))) return;
      wait = 125;
      onStatus("live");
      onBoard(board, events, frame);
    };
  }

  connect();
}
