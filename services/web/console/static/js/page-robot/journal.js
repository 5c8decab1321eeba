// The page's identity as a robot, and what it has done. It outlives a reload, so that no step is
// performed twice.

import { randomHex } from "../core/api.js";
import { inBrowser } from "../core/storage.js";

const PAGE_ROBOT_PREFIX = "browser-";
const REMEMBERED_COMMANDS = 20;
const PROGRESS_KEPT = 6;
const READINGS_IN_AN_ACK = 1500; // More might pass the service's limit for a body.

export const isPageRobot = (robotId) => robotId.startsWith(PAGE_ROBOT_PREFIX);

export class Journal {
  /** `current` is {command_id, begun, done, next, devices}: the last step begun, the last one done,
   * how far a performance with words has got, and what a routine has set and read. */
  data = inBrowser.get("journal") ?? {
    id: PAGE_ROBOT_PREFIX + randomHex(3),
    agent: randomHex(12),
    token: null,
    current: null,
    ended: [],
    unsent: [],
  };

  /** Returns whether it was stored. */
  write(changes) {
    Object.assign(this.data, changes);
    return inBrowser.set("journal", this.data);
  }

  report(ack, changes) {
    // Old progress of a routine is not worth catching up on. Its readings go with the next.
    const isOwn = (one) => one.command_id === ack.command_id && one.progress;
    const isOld = (one) => isOwn(one) && one.progress <= ack.progress - PROGRESS_KEPT;
    const readings = this.data.unsent.filter(isOld).flatMap((one) => one.readings ?? []);
    const unsent = [...this.data.unsent.filter((one) => !isOld(one)), ack];
    if (readings.length) {
      const next = unsent.find(isOwn);
      next.readings = [...readings, ...(next.readings ?? [])].slice(-READINGS_IN_AN_ACK);
    }
    return this.write({ ...changes, unsent });
  }

  end(ack) {
    const ended = [...this.data.ended, ack.command_id].slice(-REMEMBERED_COMMANDS);
    this.report(ack, { current: null, ended });
  }

  answered(ack) {
    this.write({ unsent: this.data.unsent.filter((one) => one !== ack) });
  }
}
