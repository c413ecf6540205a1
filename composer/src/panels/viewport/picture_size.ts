import {computed} from "@preact/signals";
import {enlarged} from "../../model/projection";
import {facts} from "../../state/document";
import {actualSize, room, shown} from "../../state/view";

const hasPicture = computed(() => shown.value !== null);

/** On the page, in CSS pixels. A draft, or a small scene, is stretched to it. */
export const pictureSize = computed((): [width: number, height: number] => {
  if (!facts.value || !room.value || !hasPicture.value) return [0, 0];
  const {width, height} = facts.value;
  const scale = actualSize.value ? 1 / devicePixelRatio : Math.min(room.value[0] / width, room.value[1] / height);
  return [Math.round(width * scale), Math.round(height * scale)];
});

/** That of the picture shown, in CSS pixels from its top left. */
export const pageView = computed(() => {
  const [info, [, height]] = [shown.value?.info, pictureSize.value];
  return info && height > 0 ? enlarged(info.view, height / info.height) : null;
});
