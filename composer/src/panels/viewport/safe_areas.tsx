import {safeAreas} from "../../state/view";
import {pictureSize} from "./picture_size";

export const SHAPES = {"16:9": 16 / 9, "9:16": 9 / 16, "1:1": 1};
/** Of each side: the areas that are safe for action and for titles, as SMPTE ST 2046-1 has them. */
const [ACTION, TITLE] = [0.93, 0.9];

/** For each shape chosen, the largest crop about the middle, and what is safe within it. */
export function SafeAreas() {
  const [width, height] = pictureSize.value;
  const chosen = Object.entries(SHAPES).filter(([name]) => safeAreas.value.includes(name));
  const areas = chosen.map(([name, aspect]) => {
    const box = (share: number) => {
      const across = Math.min(width, height * aspect) * share;
      return {x: (width - across) / 2, y: (height - across / aspect) / 2, width: across, height: across / aspect};
    };
    const {x, y, ...crop} = box(1);
    return (
      <g key={name} class="safe" data-shape={name}>
        {chosen.length === 1 && (
          <path class="cropped" d={`M0 0H${width}V${height}H0zM${x} ${y}v${crop.height}h${crop.width}V${y}z`} />
        )}
        <rect {...box(1)} />
        <rect {...box(ACTION)} class="inner" />
        <rect {...box(TITLE)} class="inner" stroke-dasharray="4 4" />
        <text x={box(TITLE).x + 4} y={box(TITLE).y + 13}>
          {name}
        </text>
      </g>
    );
  });
  return <>{areas}</>;
}
