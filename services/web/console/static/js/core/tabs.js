// A browser opens six connections to a host, for all its tabs together. So that a stop always finds
// a free one, each job that holds a connection belongs to one tab: the last to claim it.

import { randomHex } from "./api.js";

const me = randomHex(8);

export function soleTab(job, onLost) {
  const channel = new BroadcastChannel(`storymotion.${job}`);
  let claim = null;
  channel.onmessage = ({ data }) => {
    if (claim === null || data < claim) return;
    claim = null;
    onLost();
  };
  return {
    get mine() {
      return claim !== null;
    },
    claim() {
      claim = `${Date.now()} ${me}`;
      channel.postMessage(claim);
    },
  };
}
