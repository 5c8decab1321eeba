import { localized, nameOf } from "./language.js";
import { state } from "./state.js";

export const profileNamed = (name) => state.profiles.find((profile) => profile.name === name);

export const actionOf = (profile, id) => profile?.actions.find((action) => action.id === id);

export const restOf = (profile) => profile.actions.find((action) => action.class === "rest");

export const gesturesOf = (profile) => profile.actions.filter((one) => one !== restOf(profile));

export function profileTitle(name) {
  const profile = profileNamed(name);
  return (profile && localized(profile, "title")) || name;
}

export function actionName(profileName, id) {
  const action = actionOf(profileNamed(profileName), id);
  return action ? nameOf(action) : `#${id}`;
}
