import { build } from 'rolldown';
import bundle from '../../rolldown.config';

export default async function setup() {
  await build(bundle);
}
