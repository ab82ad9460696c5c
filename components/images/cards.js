// Shows the cards, and marks the patch under the pointer or the arrow keys.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, most) => Math.max(0, Math.min(value, most));

function follow(picture) {
  const figure = picture.closest("figure");
  const { width: columns, height: rows } = picture.viewBox.baseVal;
  let [column, row] = [0, 0];

  function move(rectangle, x, y) {
    rectangle.setAttribute("x", x);
    rectangle.setAttribute("y", y);
  }

  function point(x, y) {
    [column, row] = [clamp(Math.floor(x), columns - 1), clamp(Math.floor(y), rows - 1)];
    figure.classList.add("pointing");
    figure.querySelector(".row").textContent = row + 1;
    figure.querySelector(".column").textContent = column + 1;
    move(figure.querySelector(".pointed"), column, row);
    const view = figure.querySelector(".magnifier")?.viewBox.baseVal;
    if (!view) return;
    view.x = clamp(column - (view.width >> 1), columns - view.width);
    view.y = clamp(row - (view.height >> 1), rows - view.height);
    move(figure.querySelector(".window"), view.x, view.y);
    figure.classList.toggle("magnifier-left", column >= columns / 2);
  }

  picture.onpointermove = picture.onpointerdown = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    point(x, y);
  };
  picture.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    point(column + ARROWS[event.key][0], row + ARROWS[event.key][1]);
  };
  picture.onfocus = () => point(column, row);
  picture.onblur = () => figure.classList.remove("pointing");
  picture.onpointerleave = (event) => event.pointerType === "mouse" && picture.onblur();
}

export default function ({ data, parentElement }) {
  const cards = parentElement.querySelector("div.cards");
  if (cards.drawn === data) return;
  cards.innerHTML = cards.drawn = data;
  cards.querySelectorAll("svg.picture").forEach(follow);
}
