// Follow a fragment that the server keeps up to date: by a stream where one gets through, and otherwise by polling.

import { gettext, interpolate, ngettext, showText } from "./words.js";

const POLL_MS = 3000;
// The server sends at least a heartbeat every 5 seconds, so a stream that is silent for this long is lost.
// iOS drops a stream without a word, and a proxy may hold one up.
const SILENCE_MS = 12000;
const REFUSED_MS = 20000;
const LONGEST_RETRY_MS = 60000;
const TICK_MS = 500;
const STALE_AFTER_SECONDS = 10;
const AGE_IN_MINUTES_FROM_SECONDS = 90;

export class Follower {
  /** Why the last poll failed, or null. */
  trouble = null;
  // Whether the site has said that this viewer may no longer see the fragment. `trouble` has its reason.
  #withdrawn = false;
  #heardAt = null;
  #stream = null;
  #streamedAt = 0;
  #streaming = false;
  #retryAt = 0;
  #retryMs = POLL_MS;
  #polledAt = 0;
  #polling = false;
  #pollAgain = false;
  #shownAt = Date.now();
  #stopping = new AbortController();

  /**
   * `show(html)` is given each new fragment, and an empty one when it is withdrawn.
   * `report()` is called whenever `status` may have changed.
   */
  constructor(url, version, { show, report }) {
    Object.assign(this, { url, version, show, report });
    const restart = () => {
      this.#hangUp(0);
      this.#tick();
      this.poll();
    };
    const restartIfKept = ({ persisted }) => {
      if (persisted) restart();
    };
    const { signal } = this.#stopping;
    document.addEventListener("visibilitychange", restart, { signal });
    for (const name of ["online", "offline"]) addEventListener(name, restart, { signal });
    addEventListener("pageshow", restartIfKept, { signal });
    addEventListener("pagehide", () => this.#hangUp(0), { signal });
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
    this.#polledAt = Date.now();
    this.#connect();
  }

  /** For good. The answer to a poll that is already on its way is ignored. */
  stop() {
    this.#stopping.abort();
    this.#hangUp(0);
    this.#pollAgain = false;
    this.show = () => null;
    this.report = () => null;
  }

  /** `words` and `age` are apart, so that a screen reader is not told the age every second. */
  get status() {
    const seconds = Math.round((Date.now() - this.#heardAt) / 1000);
    const live = this.#streaming && this.trouble === null && seconds * 1000 <= SILENCE_MS;
    const heard = this.#heardAt !== null;
    const isOld = heard && seconds > STALE_AFTER_SECONDS;
    const stale = !live && (this.trouble !== null || isOld);
    const showsAge = heard && !live && !this.#withdrawn;
    return { live, stale, heard, words: this.#statusWords(live, stale), age: showsAge ? ageInWords(seconds) : "" };
  }

  #statusWords(live, stale) {
    // Translators: the page is updating by itself.
    if (live) return gettext("Live.");
    if (stale) return this.trouble || gettext("Not live.");
    return this.#heardAt === null ? gettext("Connecting…") : "";
  }

  #address() {
    const address = new URL(this.url, location.href);
    address.searchParams.set("version", this.version);
    return address;
  }

  #tick() {
    const now = Date.now();
    if (document.hidden) return;
    if (this.#stream && now - this.#streamedAt > SILENCE_MS) this.#giveUpStream();
    if (!this.#stream && now >= this.#retryAt) this.#connect();
    const needsPolling = !this.#streaming || this.trouble !== null;
    if (needsPolling && !this.#polling && now - this.#polledAt >= POLL_MS) this.poll();
    this.report();
  }

  #connect() {
    this.#stream = new EventSource(this.#address());
    this.#streamedAt = Date.now();
    const hear = ({ type, data, lastEventId }) => {
      this.#streamedAt = Date.now();
      this.#heardAt = Date.now();
      this.#streaming = true;
      this.#retryMs = POLL_MS;
      // An empty frame means that each viewer's differs, and must be asked for.
      if (type === "frame" && !data) this.poll();
      else if (type === "frame") this.#showIfNew(Number(lastEventId), data);
      this.report();
    };
    for (const name of ["frame", "beat"]) this.#stream.addEventListener(name, hear);
    this.#stream.onerror = () => this.#giveUpStream();
  }

  #hangUp(retryInMs) {
    this.#stream?.close();
    this.#stream = null;
    this.#streaming = false;
    this.#retryAt = Date.now() + retryInMs;
  }

  #giveUpStream() {
    // Viewers try again at scattered times, so that a restarted server is not met by everyone at once.
    this.#hangUp(this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.poll();
  }

  #showIfNew(version, html) {
    // A stream's frame and a poll's answer can cross. A lower version that comes later is a restored backup.
    const wasOvertaken = version < this.version && Date.now() - this.#shownAt < POLL_MS;
    if (version === this.version || wasOvertaken) return;
    this.version = version;
    this.#withdrawn = false;
    this.#shownAt = Date.now();
    this.show(html);
  }

  #withdraw(reason) {
    this.trouble = reason;
    if (this.#withdrawn) return;
    this.#withdrawn = true;
    // No fragment has this version, so a viewer who is let in again is sent the whole of it.
    this.version = 0;
    this.show("");
  }

  async poll() {
    this.#pollAgain = this.#polling;
    if (this.#polling || document.hidden) return;
    this.#polling = true;
    this.#polledAt = Date.now();
    const patience = new AbortController();
    const timeout = setTimeout(() => patience.abort(), SILENCE_MS);
    try {
      const response = await fetch(this.#address(), { headers: { "HX-Request": "true" }, signal: patience.signal });
      this.#readAnswer(response, await response.text());
    } catch {
      this.trouble = navigator.onLine ? gettext("No connection.") : gettext("No signal.");
    } finally {
      clearTimeout(timeout);
      this.#polling = false;
    }
    this.report();
    if (this.#pollAgain) this.poll();
  }

  #readAnswer(response, text) {
    // Being refused will not change in three seconds, and a crowd that keeps asking is refused for longer.
    if ([403, 404, 429].includes(response.status)) this.#polledAt += REFUSED_MS;
    const version = response.headers.get("Live-Version");
    if (response.headers.has("Live-Withdrawn")) {
      this.#withdraw(text);
    } else if (version === null) {
      this.trouble = whyNotLive(response, text);
    } else {
      // The site is back, so a stream may get through now.
      if (this.trouble !== null) this.#retryAt = Math.min(this.#retryAt, Date.now() + POLL_MS * Math.random());
      this.trouble = null;
      this.#heardAt = Date.now();
      if (response.status === 200) this.#showIfNew(Number(version), text);
    }
  }
}

/** For an answer that is not a fragment. It may be the site's own refusal, or a Wi-Fi portal's page. */
function whyNotLive(response, text) {
  const isPlainRefusal = response.status === 403 && response.headers.get("Content-Type")?.startsWith("text/plain");
  if (isPlainRefusal) return text;
  if (response.headers.has("HX-Redirect")) return gettext("You are signed out. Reload to sign in.");
  return gettext("Not live.");
}

function ageInWords(seconds) {
  if (seconds < AGE_IN_MINUTES_FROM_SECONDS) {
    // Translators: "s" is short for seconds.
    const message = ngettext("Updated %(count)s s ago.", "Updated %(count)s s ago.", seconds);
    return interpolate(message, { count: seconds });
  }
  const minutes = Math.round(seconds / 60);
  // Translators: "min" is short for minutes.
  const message = ngettext("Updated %(count)s min ago.", "Updated %(count)s min ago.", minutes);
  return interpolate(message, { count: minutes });
}

/** What is over is never "Live", though a correction to it would still arrive. Trouble is still told. */
export function onceFinished(status) {
  return status.stale ? status : { ...status, live: false, words: "", age: "" };
}

/** `line` has two spans: the words, then the age. */
export function drawStatus(line, { live, stale, words, age }) {
  const [wordsSpan, ageSpan] = line.children;
  showText(wordsSpan, words);
  showText(ageSpan, age);
  line.classList.toggle("live", live);
  line.classList.toggle("stale", stale);
  line.hidden = false;
}

/** Make a change to part of the page, and leave the focus where it was, or on whatever has that id now. */
export function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused === document.activeElement) return;
  const successor = focused.isConnected ? focused : document.getElementById(focused.id);
  successor?.focus({ preventScroll: true });
}
