import { redirect } from 'next/navigation';
import { connection } from 'next/server';
import { setupNeeded } from '@/api/server';
import { FrontDoor } from '@/components/access/front-door';
import { SignInForm } from '@/components/access/sign-in-form';

export const metadata = { title: 'Sign in' };

export default async function SignInPage() {
  await connection();
  if (await setupNeeded()) redirect('/setup');
  return (
    <FrontDoor title="Sign in">
      <SignInForm />
    </FrontDoor>
  );
}
