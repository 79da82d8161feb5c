import { TimelinePlayer } from "./player/element.js";

export { TimelinePlayer, type PlayerEvents } from "./player/element.js";

declare global {
  interface HTMLElementTagNameMap {
    "timeline-player": TimelinePlayer;
  }
}

// A server that renders the page imports this too.
if (typeof customElements !== "undefined" && !customElements.get("timeline-player")) {
  customElements.define("timeline-player", TimelinePlayer);
}
