const RECTANGLE = 'x y width height';

/** By method, and then by the number of arguments where that changes their meaning. */
const NAMES: Record<string, string> = {
  ...Object.fromEntries(
    ['fillRect', 'strokeRect', 'clearRect', 'rect', 'viewport', 'scissor'].map((key) => [key, RECTANGLE]),
  ),
  ...Object.fromEntries(['moveTo', 'lineTo', 'translate', 'scale'].map((key) => [key, 'x y'])),
  ...Object.fromEntries(['fillText', 'strokeText'].map((key) => [key, 'text x y maxWidth'])),
  ...Object.fromEntries(['transform', 'setTransform'].map((key) => [key, 'a b c d e f'])),
  'setTransform 1': 'matrix',
  roundRect: `${RECTANGLE} radii`,
  rotate: 'angle',
  arc: 'x y radius startAngle endAngle counterclockwise',
  arcTo: 'x1 y1 x2 y2 radius',
  ellipse: 'x y radiusX radiusY rotation startAngle endAngle counterclockwise',
  quadraticCurveTo: 'controlX controlY x y',
  bezierCurveTo: 'control1X control1Y control2X control2Y x y',
  drawImage: `image ${RECTANGLE}`,
  'drawImage 9': `image sourceX sourceY sourceWidth sourceHeight ${RECTANGLE}`,
  putImageData: 'pixels x y dirtyX dirtyY dirtyWidth dirtyHeight',
  clearColor: 'red green blue alpha',
  bufferData: 'target data usage',
  bufferSubData: 'target offset data',
  drawArrays: 'mode first count',
  drawArraysInstanced: 'mode first count instances',
  drawElements: 'mode count type offset',
  drawElementsInstanced: 'mode count type offset instances',
  bindBuffer: 'target buffer',
  bindTexture: 'target texture',
};

/** Nothing for a method whose arguments go by their place. */
export function argumentNames(method: string, count: number): string[] | undefined {
  if (method.startsWith('uniformMatrix')) return ['name', 'transpose', 'value'];
  if (/^uniform\d/.test(method))
    return method.endsWith('v') ? ['name', 'value'] : ['name', 'x', 'y', 'z', 'w'];
  return (NAMES[`${method} ${count}`] ?? NAMES[method])?.split(' ');
}
