import { byName, route } from '@/api/route';
import {
  checkDrift,
  exportKit,
  installKit,
  kitView,
  uninstallKit,
} from '@/engine/kit-install/manage';
import { adminSchema, installSchema, updateSetSchema } from '@/engine/kit-install/schemas';

// Those that take credentials have a body, so that none ever appears in an address.
export const kitRoutes = {
  'GET /connections/:name/kit': route({
    role: 'admin',
    input: byName,
    handle: ({ name }, { engine }) => kitView(engine, name),
  }),
  'PUT /connections/:name/kit': route({
    role: 'admin',
    input: installSchema.extend(byName.shape),
    handle: (input, { engine, actor }) => installKit(engine, actor, input),
  }),
  'POST /connections/:name/kit/check': route({
    role: 'admin',
    input: adminSchema.extend(byName.shape),
    handle: (input, { engine, actor }) => checkDrift(engine, actor, input),
  }),
  'POST /connections/:name/kit/uninstall': route({
    role: 'admin',
    input: adminSchema.extend(byName.shape),
    handle: (input, { engine, actor }) => uninstallKit(engine, actor, input),
  }),
  'POST /connections/:name/kit/update-set': route({
    role: 'admin',
    input: updateSetSchema.extend(byName.shape),
    handle: (input, { engine, actor }) => exportKit(engine, actor, input),
  }),
};
