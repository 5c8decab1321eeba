// The page's imaginary devices during one command, as robot_agent/safe_state.py and
// device_report.py keep real ones. It is plain data, so that the journal can hold it.

export const noDevices = () => ({ skills: {}, sensors: {}, owed: [], place: {}, readings: 0 });

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** `levels` has each skill's latest arguments, from earlier commands too. */
export function useSkill(devices, node, levels) {
  const values = node.relative ? addedTo(levels[node.name], node) : node.arguments;
  levels[node.name] = values;
  devices.skills[node.name] = { arguments: values, state: "sent", at: Date.now() };
  if (!node.safe) return;
  const owed = { name: node.name, arguments: node.safe.arguments, held: values };
  const isOther = (one) => one.name !== owed.name || !same(one.arguments, owed.arguments);
  devices.owed = devices.owed.filter(isOther);
  if (!same(values, owed.arguments)) devices.owed.push(owed);
}

/** Returns the reading as an ack carries it. */
export function takeReading(devices, { sensor, unit }, value, step) {
  devices.sensors[sensor] = { value, unit };
  return { step, number: (devices.readings += 1), sensor, value, unit, at: Date.now() };
}

function addedTo(latest, { arguments: change, binding: { parameter } }) {
  const [[name, amount]] = Object.entries(change);
  const sum = (latest?.[name] ?? parameter.minimum) + amount;
  return { [name]: Math.min(Math.max(sum, parameter.minimum), parameter.maximum) };
}

/** The `devices` and `place` of an ack, if there is anything to say. */
export function reportOf({ skills, sensors, owed, place }) {
  const used = Object.keys({ ...skills, ...sensors }).length > 0;
  const held = owed.map((one) => ({ name: one.name, arguments: one.held }));
  return structuredClone({
    ...(used && { devices: { skills, sensors } }),
    ...(place?.node && { place: { ...place, held } }),
  });
}

/** The outcome with its devices, which are back at their safe values if it was cut short. */
export function settled(devices, { cutShort, ...outcome }, levels) {
  const said = [outcome.detail];
  if (cutShort || outcome.result !== "done") {
    for (const { name, arguments: values } of [...devices.owed].reverse()) {
      levels[name] = values;
      devices.skills[name] = { arguments: values, state: "restored", at: Date.now() };
      said.push(`${name} is back at its safe value`);
    }
  }
  const detail = said.filter(Boolean).join("; ") || undefined;
  return { ...outcome, detail, ...reportOf(devices) };
}
