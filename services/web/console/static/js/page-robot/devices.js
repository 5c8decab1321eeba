// The page's imaginary devices during one command, as robot_agent/safe_state.py and
// device_report.py keep real ones. It is plain data, so that the journal can hold it.

export const noDevices = () => ({ skills: {}, sensors: {}, owed: [] });

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** `levels` has each skill's latest arguments, from earlier commands too. */
export function useSkill(devices, node, levels) {
  const values = node.relative ? addedTo(levels[node.name], node) : node.arguments;
  levels[node.name] = values;
  devices.skills[node.name] = { arguments: values, state: "sent" };
  if (!node.safe) return;
  const owed = { name: node.name, arguments: node.safe.arguments };
  devices.owed = devices.owed.filter((one) => !same(one, owed));
  if (!same(values, owed.arguments)) devices.owed.push(owed);
}

function addedTo(latest, { arguments: change, binding: { parameter } }) {
  const [[name, amount]] = Object.entries(change);
  const sum = (latest?.[name] ?? parameter.minimum) + amount;
  return { [name]: Math.min(Math.max(sum, parameter.minimum), parameter.maximum) };
}

/** The `devices` field of an ack, if there is anything to say. */
export function reportOf({ skills, sensors }) {
  const used = Object.keys({ ...skills, ...sensors }).length > 0;
  return used ? { devices: structuredClone({ skills, sensors }) } : {};
}

/** The outcome with its devices, which are back at their safe values if it was cut short. */
export function settled(devices, { cutShort, ...outcome }, levels) {
  const said = [outcome.detail];
  if (cutShort || outcome.result !== "done") {
    for (const { name, arguments: values } of [...devices.owed].reverse()) {
      levels[name] = values;
      devices.skills[name] = { arguments: values, state: "restored" };
      said.push(`${name} is back at its safe value`);
    }
  }
  const detail = said.filter(Boolean).join("; ") || undefined;
  return { ...outcome, detail, ...reportOf(devices) };
}
