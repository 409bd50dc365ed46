// hosts: browser
// Which changes that leave the list empty create the `class` attribute.
const changes = [
  (list) => list.add(),
  (list) => list.remove(),
  (list) => list.remove('a'),
  (list) => list.toggle('a', false),
  (list) => list.replace('a', 'b'),
];
for (const change of changes) {
  const element = document.createElement('p');
  change(element.classList);
  console.log(JSON.stringify(element.getAttribute('class')));
}
