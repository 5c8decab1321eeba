// Carries out one command at a time: the journal first, then the step, then the report.

import { now, wait } from "../core/clock.js";
import { noDevices, reportOf, settled, takeReading, useSkill } from "./devices.js";
import { tryGoalStep } from "./goal.js";
import { Link } from "./link.js";
import { walkRoutine } from "./routine.js";
import { performTimed } from "./timed.js";

const SILENCE_SECONDS = 60;
const GLANCE_SECONDS = 0.05;
const UNRECORDED = { result: "failed", detail: "the browser's storage is full or forbidden" };
const INTERRUPTED = "the page was closed or reloaded during this step";

const placeOf = ({ command: { command_id }, begun, done, next, devices, reports }) => ({
  command_id,
  begun,
  done,
  next,
  devices,
  reports,
});

export class Agent {
  #journal;
  #readSensor;
  #life = new AbortController();
  #link;
  #job = null;
  #levels = {};
  #heardAt = now();
  #stopCanArrive = true;

  constructor(journal, readSensor) {
    this.#journal = journal;
    this.#readSensor = readSensor;
    this.#link = new Link(journal, this.#life.signal);
  }

  get id() {
    return this.#journal.data.id;
  }

  get isBusy() {
    return this.#job !== null;
  }

  async start(profile, needsToken) {
    const { current, token } = this.#journal.data;
    if (current && current.begun > current.done) {
      const { command_id, begun: step, devices = noDevices() } = current;
      const outcome = settled(devices, { result: "failed", detail: INTERRUPTED }, this.#levels);
      this.#journal.end({ command_id, step, ...outcome });
    }
    if (needsToken && !token) await this.#link.fetchToken();
    this.#link.flush();
    this.announce(profile);
    this.#link.poll(() => this.isBusy, this.#observe, this.#observeError);
    this.#watchForSilence();
  }

  announce(profile) {
    this.#link.announce(profile);
  }

  /** Ends the command under way, and says so. */
  halt(result, detail) {
    if (this.#job) this.#end(this.#job, { result, detail });
  }

  /** For a stop that is still on its way. Were the halt reported first, the service would answer
   * with the next command in the queue. */
  hold() {
    this.#link.suspend();
    this.halt("stopped");
  }

  /** The stop is stored. `withdrawn` names a command whose halt the service wants confirmed: it may
   * have been handed out in a reply that was never read. */
  release(withdrawn) {
    if (withdrawn && !this.#journal.data.ended.includes(withdrawn)) {
      this.#journal.end({ command_id: withdrawn, step: 1, result: "stopped" });
    }
    this.#link.resume();
  }

  /** Leaves the journal as it is, for the tab that takes over. */
  abandon() {
    this.#life.abort();
    this.#job?.halt.abort();
    this.#job = null;
  }

  async retire() {
    this.halt("stopped", "the page is no longer a robot");
    const { unsent } = this.#journal.data;
    this.#life.abort();
    if (!unsent.length) return;
    const lastWords = new AbortController();
    setTimeout(() => lastWords.abort(), 3000);
    await new Link(this.#journal, lastWords.signal).flush();
  }

  #observeError = (error) => {
    this.#stopCanArrive = false;
    if (!error.passing) this.halt("stopped", `the service refused this robot: ${error.message}`);
  };

  #observe = ({ command, stopped }, askedAt) => {
    this.#heardAt = now();
    this.#stopCanArrive = true;
    if (stopped || command?.command_id !== this.#job?.command.command_id) this.halt("stopped");
    const { current } = this.#journal.data;
    // It was withdrawn while the page reloaded between two steps.
    if (current && !this.#job && current.command_id !== command?.command_id) {
      this.#journal.end({ command_id: current.command_id, step: current.done + 1, result: "stopped" });
      this.#link.flush();
    }
    if (stopped || !command || this.#journal.data.ended.includes(command.command_id)) return false;
    if (this.#job) {
      this.#job.command = command;
      return false;
    }
    const resumed = current?.command_id === command.command_id ? current : {};
    const { done = 0, next = 0, reports = 0, devices = noDevices() } = resumed;
    // The reply may have left the service at any time since the poll was sent.
    const inTime = done > 0 || next > 0 || now() - askedAt < command.expires_in;
    if (!inTime && command.expires_in > 0) return true;
    const halt = new AbortController();
    const job = (this.#job = { command, done, begun: done, next, halt, devices, reports });
    if (inTime) this.#perform(job).then((outcome) => outcome && this.#end(job, outcome));
    else this.#end(job, { result: "expired" });
    return false;
  };

  async #perform(job) {
    const { signal } = job.halt;
    while (!signal.aborted) {
      const { routine, steps, complete, performance } = job.command;
      // A story that is still being planned may get its first words after some moves.
      if (performance) return this.#performTimed(job);
      if (!routine && job.done === steps.length) {
        if (complete) return { result: "done", step: job.done };
        await wait(GLANCE_SECONDS, signal);
        continue;
      }
      await this.#standStill(signal);
      if (signal.aborted) break;
      job.begun = job.done + 1;
      if (!this.#report(job, { result: "started" })) return UNRECORDED;
      if (routine) return this.#runRoutine(job);
      const outcome = await this.#performStep(job, steps[job.done]);
      if (signal.aborted) break;
      job.done += 1;
      this.#report(job, outcome);
    }
    return null;
  }

  async #performStep(job, step) {
    if (!step.routines) return wait(step.seconds, job.halt.signal).then(() => ({ result: "done" }));
    const run = (tree, place) => this.#runRoutine(job, tree, place);
    const outcome = await tryGoalStep(step, job.devices, this.#levels, run);
    // No node is under way while the model thinks.
    if (outcome) this.#report(job, { result: "started", progress: (job.reports += 1), node: "" });
    return outcome;
  }

  async #performTimed(job) {
    const { signal } = job.halt;
    job.next = Math.max(job.next, job.done);
    const recorded = (stored) => {
      if (!stored) this.#end(job, UNRECORDED);
      return stored;
    };
    await performTimed(job, {
      standStill: () => this.#standStill(signal),
      // Before a line is said, so that a reload does not say it again.
      remember: () => recorded(this.#journal.write({ current: placeOf(job) })),
      reportLine: (result, index, aloud) =>
        this.#report(job, { step: undefined, result, index, aloud }),
      move: async ({ step, seconds }) => {
        job.begun = step;
        if (!recorded(this.#report(job, { result: "started" }))) return;
        await wait(seconds, signal);
        // The last move's `done` ends the command, so it waits for the words.
        if (signal.aborted || (job.command.complete && step === job.command.steps.length)) return;
        job.done = step;
        this.#report(job, { step, result: "done" });
      },
    });
    return signal.aborted ? null : { result: "done", step: job.command.steps.length };
  }

  async #runRoutine(job, tree = job.command.routine, place = (path) => path) {
    const { signal } = job.halt;
    let stoodStill = 0;
    const walk = walkRoutine(tree, () => now() - stoodStill, this.#readSensor, job.devices.place);
    while (!signal.aborted) {
      const progress = (job.reports += 1);
      const { done, value } = walk.next();
      if (done) return value;
      const { node: step, path, detail, seconds, reading } = value;
      if (step.op === "skill") useSkill(job.devices, step, this.#levels);
      const report = { result: "started", progress, node: place(path), detail };
      if (step.op === "read") report.readings = [takeReading(job.devices, step, reading, job.begun)];
      if (detail) this.#report(job, report);
      await wait(seconds, signal);
      stoodStill += await this.#standStill(signal);
    }
    return null;
  }

  /** Waits for as long as a stop could not reach it, and returns how long that was. */
  async #standStill(signal) {
    const since = now();
    while (!this.#stopCanArrive && !signal.aborted) await wait(GLANCE_SECONDS, signal);
    return now() - since;
  }

  #report(job, fields) {
    const current = placeOf(job);
    const ack = { command_id: current.command_id, step: job.begun, ...fields, ...reportOf(job.devices) };
    const stored = this.#journal.report(ack, { current });
    this.#link.flush();
    return stored;
  }

  #end(job, outcome) {
    if (this.#job !== job) return;
    this.#job = null;
    job.halt.abort();
    const ending = settled(job.devices, outcome, this.#levels);
    this.#journal.end({ command_id: job.command.command_id, step: job.done + 1, ...ending });
    this.#link.flush();
  }

  async #watchForSilence() {
    while (!this.#life.signal.aborted) {
      if (now() - this.#heardAt > SILENCE_SECONDS) this.halt("stopped", "the service fell silent");
      await wait(2, this.#life.signal);
    }
  }
}
