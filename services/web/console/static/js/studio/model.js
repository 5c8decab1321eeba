// The robot model that plans are made for: the selected robot's, until a person chooses another.

import { onUpdate, state, update } from "../core/state.js";
import { remodelPageRobot } from "../page-robot/control.js";
import { onChange } from "./work.js";

// The robot and model that were last taken over. It is kept, so that a reload is not taken for news.
update({ followedModel: null });

onUpdate(() => {
  const { robot } = state;
  const followedModel = robot?.known && `${robot.id} ${robot.profile}`;
  if (followedModel && followedModel !== state.followedModel) update({ followedModel, profileName: robot.profile });
});

onChange(({ profileName }) => {
  if (profileName && state.robot?.profile_source !== "set") remodelPageRobot(state.robotId, profileName);
});
