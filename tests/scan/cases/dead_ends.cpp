// Each write seems to be ruled out, but code that the scan does not follow changes what its condition tests.
UCLASS()
class AKeel : public AActor
{
	GENERATED_BODY()
	AKeel() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Dents;
	bool bOpen;
	AActor* Target;
	TArray<int32> Rocks;

	void Open() { bOpen = true; }
	void BySetter()
	{
		if (bOpen) return;
		Open();
		if (bOpen) Dents++; // expect: never-woken (warning)
	}
	void ByListener()
	{
		if (bOpen) return;
		OnKnocked.Broadcast();
		if (!bOpen) return;
		Dents++; // expect: never-woken (warning)
	}
	void ByTheEngine()
	{
		if (IsHidden()) return;
		SetActorHiddenInGame(true);
		if (IsHidden()) Dents++; // expect: never-woken (warning)
	}
	void BySecondTrace()
	{
		FHitResult Hit;
		Trace(Hit, 1);
		if (Hit.bBlockingHit) return;
		Trace(Hit, 2);
		if (Hit.bBlockingHit) Dents++; // expect: never-woken (warning)
	}
	void ByEarlierTurn()
	{
		bool bFirst = true;
		for (int32 Rock : Rocks)
		{
			if (!bFirst) Dents++; // expect: never-woken (warning)
			bFirst = false;
		}
	}
	void FindTarget() { for (AActor* Each : All) Target = Each; }
	void BySearch()
	{
		Target = nullptr;
		FindTarget();
		if (Target) Dents++; // expect: never-woken (warning)
	}
	void WokenAllTheSame()
	{
		Target = nullptr;
		FindTarget();
		if (Target) FlushNetDormancy();
		if (Target) Dents++;
	}
	void NothingInBetween()
	{
		if (bOpen) return;
		if (bOpen) Dents++;
	}
	void OnlyOnClients()
	{
		Open();
		if (!HasAuthority()) Dents++;
	}
};
