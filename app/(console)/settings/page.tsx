import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { currentActor } from '@/api/server';

export default async function SettingsPage() {
  const actor = await currentActor(await headers());
  redirect(actor?.role === 'admin' ? '/settings/users' : '/settings/configuration');
}
