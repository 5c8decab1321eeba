import { h } from "../core/dom.js";
import { goalView, writesGoal } from "../goals/view.js";
import { reviewView } from "./review.js";
import { watchView } from "./watch.js";
import { writeView } from "./write.js";

export function studioView() {
  const review = writesGoal() ? goalView() : reviewView();
  return h("div", { class: "studio", key: "studio" }, writeView(), watchView(), review);
}
