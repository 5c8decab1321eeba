// Version 2 of poll and ack, from the robot's side.

import { call, isAbort, robotPath } from "../core/api.js";
import { now, wait } from "../core/clock.js";

const IDLE_HOLD_SECONDS = 20;
// A poll lost on the way hides a stop until it times out, so a busy robot holds shorter ones.
const BUSY_HOLD_SECONDS = 5;
const LATE_SECONDS = 5;
const KINDS = "move,say,wait,skill,repeat,every,read,if,exit,goal";

export class Link {
  #journal;
  #signal;
  #sending = false;
  #profile;
  #asking = null;
  #suspended = false;

  constructor(journal, signal) {
    this.#journal = journal;
    this.#signal = signal;
    signal.addEventListener("abort", () => this.#asking?.abort());
  }

  /** Ends the held poll, so that the service hears of it at once. */
  announce(profile) {
    this.#profile = profile;
    this.#asking?.abort();
  }

  /** Neither polls nor reports until `resume`. */
  suspend() {
    this.#suspended = true;
    this.#asking?.abort();
  }

  resume() {
    this.#suspended = false;
    this.flush();
  }

  /** Calls `onOrders(orders, askedAt)` with each reply. If that returns true, the next poll is not
   * held. Calls `onError(error)` when the service answers with one. */
  async poll(isBusy, onOrders, onError) {
    const { id, agent } = this.#journal.data;
    let seen = null;
    while (!this.#signal.aborted) {
      if (this.#suspended) {
        await wait(0.1, this.#signal);
        continue;
      }
      const hold = seen === null ? 0 : isBusy() ? BUSY_HOLD_SECONDS : IDLE_HOLD_SECONDS;
      const { signal } = (this.#asking = new AbortController());
      const profile = this.#profile;
      const about = { v: 2, agent, profile, kinds: KINDS, speaker: 1 };
      const query = new URLSearchParams({ ...about, wait: hold, seen: seen ?? "" });
      const askedAt = now();
      try {
        const timeout = hold + LATE_SECONDS;
        const orders = await this.#call("GET", `poll/${id}?${query}`, { timeout, signal });
        const late = now() - askedAt > timeout;
        const unchanged = orders.version === seen;
        seen = late || onOrders(orders, askedAt) ? null : orders.version;
        // A service with too many held polls answers at once.
        if (unchanged && now() - askedAt < hold / 2) await wait(isBusy() ? 1 : 2, this.#signal);
      } catch (error) {
        seen = null;
        if (error.status) onError(error);
        await this.#recover(error);
      }
    }
  }

  /** Sends the journal's reports in order, each until it is answered. */
  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    const { data } = this.#journal;
    while (data.unsent.length && !this.#signal.aborted && !this.#suspended) {
      const [ack] = data.unsent;
      try {
        const body = { ...ack, agent: data.agent, sent_at: Date.now() };
        await this.#call("POST", `ack/${data.id}`, { body });
        this.#journal.answered(ack);
      } catch (error) {
        if (error.status === 400) this.#journal.answered(ack);
        else await this.#recover(error);
      }
    }
    this.#sending = false;
  }

  async fetchToken() {
    const path = robotPath(this.#journal.data.id, "/token");
    const { token } = await call("POST", path, { signal: this.#signal });
    this.#journal.write({ token });
  }

  #call(method, path, options) {
    const { token } = this.#journal.data;
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    return call(method, path, { signal: this.#signal, ...options, headers });
  }

  async #recover(error) {
    if (isAbort(error)) return;
    if (!error.code) throw error;
    // If this fails too, the next refusal tries again.
    if (error.code === "robot_token_required") await this.fetchToken().catch(() => {});
    await wait(1 + Math.random(), this.#signal);
  }
}
