UCLASS()
class ADoor : public AActor
{
	GENERATED_BODY()
	ADoor() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 N;
	UPROPERTY(Replicated) int32 M;
	UPROPERTY(Replicated) mutable int32 Charges;
	int32 Use() const { if (Charges > 0) Charges = Charges - 1; return Charges; } // expect: never-woken
	void Kill(ADoor* Other) const { int32& Health = Other->N; if (Health > 0) Health = 0; } // expect: never-woken
};
