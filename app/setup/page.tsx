import { redirect } from 'next/navigation';
import { setupNeeded } from '@/api/server';
import { FrontDoor } from '@/components/access/front-door';
import { SetupForm } from '@/components/access/setup-form';

export const metadata = { title: 'Set up' };

export default async function SetupPage(props: { searchParams: Promise<{ token?: unknown }> }) {
  const { token } = await props.searchParams;
  if (!(await setupNeeded())) redirect('/');
  if (typeof token !== 'string' || token === '') {
    return (
      <FrontDoor
        title="Open your set-up link"
        description="Shareline has no admin yet. It printed a one-time link in the terminal where it was started. Restart it if you need a new one."
      />
    );
  }
  return (
    <FrontDoor title="Create the first admin" description="You can add other people afterwards.">
      <SetupForm token={token} />
    </FrontDoor>
  );
}
