import { h } from "../core/dom.js";
import { reviewView } from "./review.js";
import { watchView } from "./watch.js";
import { writeView } from "./write.js";

export function studioView() {
  return h("div", { class: "studio", key: "studio" }, writeView(), watchView(), reviewView());
}
