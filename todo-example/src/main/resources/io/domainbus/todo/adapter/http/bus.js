// The bus at a glance, and the switch that gives it trouble. All else is in the console.
import {command, read} from './server.js';
import {$, count, el, showRows} from './ui.js';

export async function refreshBus() {
  const {subscriptions} = await read('console/api/subscriptions');
  showRows($('subscriptions'), subscriptions, ({name, well, letters, problems}) => el('li', {},
    el('strong', {}, name),
    el(well && !letters ? 'span.good' : 'span.bad', {title: problems.map(problem => problem.reason).join('\n')},
      [letters && count(letters, 'dead letter'), ...problems.map(inWords)].filter(Boolean).join(' · ') || 'well')));
}

const inWords = ({kind}) => kind !== 'HOLDING_LETTERS' && kind.toLowerCase().replaceAll('_', ' ');

let switching = 0;

export function showOutage({notificationsBroken}) {
  if (!switching) $('broken').checked = notificationsBroken;
}

$('broken').onchange = async ({target}) => {
  const broken = target.checked;
  switching++;
  const saved = await command('PUT', 'api/notifications', {broken});
  if (!--switching) target.checked = saved ? broken : !broken;
};
