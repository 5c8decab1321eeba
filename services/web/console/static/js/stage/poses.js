// The humanoid's motions, by action name. Each gives the pose at a moment, so any can be sought.
// Angles are degrees; a positive yaw turns the robot to its own left. A limb is two directions,
// upper then lower, each as [outwards, up, forwards].

const STAND = {
  yaw: 0,
  pitch: 0,
  roll: 0,
  sway: 0,
  hop: 0,
  headYaw: 0,
  headPitch: 0,
  headRoll: 0,
  leftArm: [0.25, -1, 0, 0.1, -1, 0.2],
  rightArm: [0.25, -1, 0, 0.1, -1, 0.2],
  leftLeg: [0.06, -1, 0, 0, -1, 0],
  rightLeg: [0.06, -1, 0, 0, -1, 0],
};
const EASE_SECONDS = 0.7;
const HAND_ON_CHEST = [0.35, -1, 0.3, -1, 0.25, 0.3];
const HAND_ON_HIP = [0.8, -0.7, 0, -0.8, -0.7, 0.2];

const swing = (time, period) => Math.sin((2 * Math.PI * time) / period);
const arms = (limb) => ({ leftArm: limb, rightArm: limb });
const legs = (limb) => ({ leftLeg: limb, rightLeg: limb });

function smooth(amount) {
  const share = Math.min(1, Math.max(0, amount));
  return share * share * (3 - 2 * share);
}

function blend(from, to, share) {
  const mix = (a, b) => (Array.isArray(a) ? a.map((x, i) => mix(x, b[i])) : a + (b - a) * share);
  const joints = Object.keys(STAND);
  return Object.fromEntries(
    joints.map((joint) => [joint, mix(from[joint] ?? STAND[joint], to[joint] ?? STAND[joint])]),
  );
}

/** Motions one after another, each for its share of the time. */
function series(...parts) {
  return (time, seconds) => {
    let start = 0;
    for (const [motion, share] of parts) {
      const length = seconds * share;
      if (time <= start + length) return eased(motion, time - start, length);
      start += length;
    }
    return STAND;
  };
}

function eased(motion, time, seconds) {
  const ease = Math.min(EASE_SECONDS, seconds / 3);
  return blend(STAND, motion(time, seconds), smooth(Math.min(time, seconds - time) / ease));
}

const wavingArm = (time) => [1, 0.45, 0.15, 0.4 + 0.6 * swing(time, 0.9), 1, 0.1];

function stride(time, direction) {
  const leg = (phase) => {
    const reach = 0.55 * swing(time + phase, 1.5);
    const lift = Math.max(0, direction * swing(time + phase + 0.375, 1.5));
    return [0.04, -1, reach + 0.3 * lift, 0, -1, reach - 0.8 * lift];
  };
  const reach = 0.7 * swing(time, 1.5);
  return {
    yaw: 58,
    leftLeg: leg(0),
    rightLeg: leg(0.75),
    leftArm: [0.15, -1, -reach, 0, -0.7, 0.6 - reach],
    rightArm: [0.15, -1, reach, 0, -0.7, 0.6 + reach],
  };
}

function thank(side) {
  const [open, closed] = side > 0 ? ["leftArm", "rightArm"] : ["rightArm", "leftArm"];
  return (time, seconds) => ({
    yaw: 36 * side,
    pitch: 22 - 12 * Math.cos((2 * Math.PI * time) / seconds),
    headPitch: 2,
    [closed]: HAND_ON_CHEST,
    [open]: [1, -0.6, 0.5, 1, -0.1, 0.8],
  });
}

const haltTraffic = () => ({ leftArm: [0.55, 1, 0.2, 0.1, 1, 0.1], rightArm: [1, 0, 0, 1, 0, 0] });

function waveTrafficOn(side) {
  const [pointing, beckoning] = side > 0 ? ["leftArm", "rightArm"] : ["rightArm", "leftArm"];
  return (time) => ({
    headYaw: -28 * side,
    [pointing]: [1, 0, 0, 1, 0, 0],
    [beckoning]: [1, -0.1, 0.4, -0.2 + 0.8 * swing(time, 1.1), 0.8, 0.5],
  });
}

function dance(time) {
  const beat = swing(time, 1.2);
  const raised = (lift) => [1, 0.5 + 0.5 * lift, 0.1, 0.3 - 0.4 * lift, 1, 0];
  const kick = (lift) => [0.25 + 0.7 * Math.max(0, lift), -1, 0.2, 0.1, -1, -0.2];
  const cheer = { leftArm: raised(beat), rightArm: raised(-beat) };
  const point = [0.8, beat + 0.3, 0.3, 0.8, beat + 0.3, 0.3];
  const disco = { leftArm: HAND_ON_HIP, rightArm: point };
  return {
    ...blend(cheer, disco, smooth(0.5 - 2 * swing(time, 9.6))),
    yaw: 22 * swing(time, 4.8),
    roll: -11 * beat,
    sway: 10 * beat,
    hop: 7 * Math.abs(swing(time, 1.2)),
    headRoll: 12 * beat,
    leftLeg: kick(beat),
    rightLeg: kick(-beat),
  };
}

function fly(time) {
  const flap = swing(time, 1.8);
  return {
    yaw: 38,
    pitch: 42,
    roll: 5 * swing(time, 5),
    headPitch: -42,
    ...arms([1, 0.1, -0.2 - 0.3 * flap, 1, 0.2, -0.3 - 0.6 * flap]),
    rightLeg: [0.15, -0.3, -1, 0.1, 0.1, -1],
  };
}

const squat = (time) => ({
  yaw: 25,
  pitch: 14,
  ...legs([0.6, -0.1 + 0.05 * swing(time, 2.5), 0.8, -0.3, -0.7, -0.7]),
  ...arms([0.3, -0.35, 1, 0.1, 0, 1]),
});

const crouch = (time) => ({
  yaw: 12,
  pitch: 24,
  headPitch: 12,
  sway: 1.2 * swing(time, 0.22),
  ...legs([0.55, 0.1, 0.8, -0.3, -0.6, -0.8]),
  ...arms([0.55, 1, 0.2, -0.55, 1, 0.35]),
});

const deepBow = (time, seconds) => ({
  yaw: 68,
  pitch: 62 - 8 * Math.cos((2 * Math.PI * time) / seconds),
  sway: -12,
  headPitch: -24,
  headYaw: -22,
  ...arms([0.1, -1, 0.45, 0, -1, 0.55]),
});

const walkAndWave = (time) => ({
  ...stride(time, 1),
  yaw: 42,
  headYaw: -36,
  rightArm: wavingArm(time),
});

const MOTIONS = {
  wave: (time) => ({ rightArm: wavingArm(time), roll: 4, headRoll: 7 }),
  shake_head: (time) => ({
    headYaw: 42 * swing(time, 1.3),
    ...arms([0.3, -1, 0, 1, 0.05, 0.5]),
  }),
  thank_left: thank(1),
  thank_right: thank(-1),
  direct_traffic: series([waveTrafficOn(1), 0.35], [haltTraffic, 0.3], [waveTrafficOn(-1), 0.35]),
  dance,
  fly,
  squat,
  forward: (time) => ({ ...stride(time, 1), pitch: 7, headYaw: -12 }),
  backward: (time) => ({
    ...stride(-time, -1),
    pitch: -13,
    headYaw: -18,
    ...arms([0.3, -0.6, 0.8, 0.1, 0.9, 0.7]),
  }),
  deep_bow: deepBow,
  crouch,
  walk_and_wave: walkAndWave,
  bow_crouch_walk: series([deepBow, 0.2], [crouch, 0.2], [walkAndWave, 0.6]),
};
// The share of an action's time that passes before it leaves its place.
const STILL_AT_FIRST = { bow_crouch_walk: 0.4 };

export const hasMotion = (action) => action.class === "rest" || Object.hasOwn(MOTIONS, action.name);

export function poseAt(action, time) {
  if (!action || action.class === "rest" || !action.seconds) return STAND;
  return eased(MOTIONS[action.name], time, action.seconds);
}

/** How much of its displacement an action has covered, from 0 to 1. */
export function travelled(action, time) {
  const still = Object.hasOwn(STILL_AT_FIRST, action.name) ? STILL_AT_FIRST[action.name] : 0;
  const share = action.seconds ? time / action.seconds : 1;
  return Math.min(1, Math.max(0, (share - still) / (1 - still)));
}
