// Optional help for kitn-cards' forms. They work without it.
document.documentElement.classList.add('kc-scripted');

document.addEventListener('input', ({ target }) => {
  const row = target.closest?.('.kc-inline');
  if (!row) return;

  // A slider and its box follow each other.
  const [slider, box] = [row.querySelector('.kc-slider'), row.querySelector('.kc-number')];
  if (slider) (target === slider ? box : slider).value = target.value;

  // The offset is the user's own on that date, until they type another.
  const offset = row.querySelector('[data-kc-offset]');
  if (target === offset) offset.removeAttribute('data-kc-offset');
  else if (offset && target.value) {
    const ahead = -(target.type === 'time' ? new Date() : new Date(target.value)).getTimezoneOffset();
    const digits = (number) => String(Math.floor(number)).padStart(2, '0');
    offset.value = `${ahead < 0 ? '-' : '+'}${digits(Math.abs(ahead) / 60)}:${digits(Math.abs(ahead) % 60)}`;
  }
});
