// The overlay: one table's public board, drawn as it changes. It holds no token and no rule of any game.

import { follow, tableOfPage } from "../shared/live.js";
import { showPlates } from "./board.js";
import { showCaption } from "./caption.js";
import { cutMoment, showMoment } from "./moment.js";
import { cue } from "./motion.js";
import { readOptions } from "./options.js";
import { platesOf } from "./plates.js";

const options = readOptions(location.search);
const root = document.documentElement;

Object.assign(root.dataset, { theme: options.theme, corner: options.corner, show: options.show });
root.style.setProperty("--scale", options.scale);

follow(tableOfPage(), {
  onBoard(board, events) {
    cue(events);
    if (options.captions) showCaption(events, options.hold);
    showPlates(platesOf(board, events, options));
    cutMoment(events);
    if (options.moments) showMoment(events.filter(options.concerns));
    root.dataset.version = board.version;
  },
  // For custom CSS only: while the service is away, the audience keeps the last picture and sees no error.
  onStatus(status) {
    root.dataset.link = status;
  },
});
