// The two conditions of each chain look alike, and ask different things.
UCLASS()
class AHull : public AActor
{
	GENERATED_BODY()
	AHull() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Dents;

	void ByConstant(const FDamageEvent& Event)
	{
		if (Event.IsOfType(FPointDamageEvent::ClassID)) return;
		if (Event.IsOfType(FRadialDamageEvent::ClassID)) Dents++; // expect: never-woken
	}
	void ByComparison(int32 Kind)
	{
		if (Kind == FPointDamageEvent::ClassID) return;
		if (Kind == FRadialDamageEvent::ClassID) Dents++; // expect: never-woken
	}
	void ByClass(AActor* Other)
	{
		if (Other->IsA(APawn::StaticClass())) return;
		if (Other->IsA(AVolume::StaticClass())) Dents++; // expect: never-woken
	}
	void ByTemplate(AActor* Other)
	{
		if (Other->IsA<APawn>()) return;
		if (Other->IsA<AVolume>()) Dents++; // expect: never-woken
	}
	void ByStruct(const FInstancedStruct& Data)
	{
		if (Data.GetScriptStruct() == FRock::StaticStruct()) return;
		if (Data.GetScriptStruct() == FReef::StaticStruct()) Dents++; // expect: never-woken
	}
	void ByNamespace(FGameplayTag Tag)
	{
		if (Tag.MatchesTag(Tags::Rock::Hit)) return;
		if (Tag.MatchesTag(Tags::Reef::Hit)) Dents++; // expect: never-woken
	}
	void BySingleton(FGameplayTag Tag)
	{
		if (Tag == FRockTags::Get().Hit) return;
		if (Tag == FReefTags::Get().Hit) Dents++; // expect: never-woken
	}
	void ByText(AActor* Other)
	{
		if (Other->ActorHasTag(TEXT("Rock"))) return;
		if (Other->ActorHasTag(TEXT("Reef"))) Dents++; // expect: never-woken
	}
	void ByLibrary(AActor* Other)
	{
		if (URocks::IsNear(Other)) return;
		if (UReefs::IsNear(Other)) Dents++; // expect: never-woken
	}
	void ByChance()
	{
		if (FMath::RandBool()) return;
		if (FMath::RandBool()) Dents++; // expect: never-woken
	}
	void ByQueue(TQueue<int32>& Waves, int32 Wave)
	{
		if (!Waves.Dequeue(Wave)) return;
		if (!Waves.Dequeue(Wave)) Dents++; // expect: never-woken
	}
	void SameTwice(AActor* Other)
	{
		if (Other->IsA(APawn::StaticClass())) FlushNetDormancy();
		if (Other->IsA(APawn::StaticClass())) Dents++;
	}
	void SameEnumerator(EEndPlayReason::Type Reason)
	{
		if (Reason == EEndPlayReason::Type::Quit) FlushNetDormancy();
		if (Reason == EEndPlayReason::Quit) Dents++;
	}
};
