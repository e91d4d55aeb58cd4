UCLASS()
class ADoor : public AActor
{
	GENERATED_BODY()
	ADoor() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 N;
	UPROPERTY(Replicated) int32 M;
	bool bOpen;
	bool bLoud;
	void Knock()
	{
		if (bOpen) return;
		if (bLoud) FlushNetDormancy();
		M++; // expect: never-woken
		OnKnocked.Broadcast();
		if (bOpen) { FlushNetDormancy(); N++; }
	}
	void Sum(const TArray<int32>& Hits)
	{
		bool bFirst = true;
		for (int32 H : Hits)
		{
			if (!bFirst) { FlushNetDormancy(); N++; }
			M += H; // expect: never-woken
			bFirst = false;
		}
	}
	void Shut()
	{
		if (bOpen) return;
		OnKnocked.Broadcast();
		if (bOpen) { FlushNetDormancy(); N++; }
		M++; // expect: never-woken
	}
};
